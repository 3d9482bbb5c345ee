"""One function per user job. The command line, the windows and notebooks all call these."""
