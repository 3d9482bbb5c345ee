"""Text layout and figures. These need Qt, but no screen."""
