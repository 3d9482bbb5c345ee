"""`python -m gazelab_ui` is the `gazelab` command."""

from gazelab_ui.cli import main

if __name__ == "__main__":
    main()
