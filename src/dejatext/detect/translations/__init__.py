"""Finding translations: sentences that say the same in another language."""
