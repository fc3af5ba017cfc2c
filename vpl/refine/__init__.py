"""De-fine's second half: feedback from running a program, and the rounds that it leads to."""
