"""Runs a login or an enrolment on a camera, live or from a file."""
