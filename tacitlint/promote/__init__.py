"""Lesson → draft → proof → check file."""
