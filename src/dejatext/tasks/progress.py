"""How the library tells a caller how far it is."""


class Progress:
    """Ignores all news. Subclass it to show some; the methods may be called from any thread."""

    def start(self, stage: str, total: int | None = None) -> None:
        """A stage of `total` steps begins (None if unknown), and the one before is over."""

    def advance(self, steps: int = 1) -> None:
        """The current stage has done more steps."""

    def note(self, message: str) -> None:
        """Something worth a line of its own, such as the reason for a wait."""
