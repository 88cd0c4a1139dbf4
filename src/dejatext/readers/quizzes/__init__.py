"""Exports of quizzes and forms: a row for each attempt, and a column for each question."""
