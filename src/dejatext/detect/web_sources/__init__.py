"""Finding sources on the Web: choose queries, ask a service, download the pages."""
