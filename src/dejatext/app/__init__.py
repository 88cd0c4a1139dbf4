"""The local web app: checks and libraries behind a JSON API, and the pages that use it."""
