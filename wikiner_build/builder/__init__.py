"""The commands that run the stages of a build."""
