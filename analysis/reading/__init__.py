"""Each source of answers, read into one Dataset."""
