"""Parts of speech, for the methods that need them. English only."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from dejatext.intrinsic.prose import Prose


def tag_words(prose: Prose) -> NDArray[np.str_]:
    """The Penn Treebank tag of each word."""
    from dejatext.text.tagging import tag  # which takes a second to import

    words = prose.spelled()
    return np.array([each for a, b in pairwise(prose.first_words) for each in tag(words[a:b])])
