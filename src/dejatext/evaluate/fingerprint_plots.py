"""A comparison of fingerprint algorithms as one picture."""

import math
from itertools import cycle

from matplotlib.figure import Figure

from dejatext.evaluate.fingerprints import FingerprintComparison
from dejatext.evaluate.plotting import COLOURS, make_panels, with_legend

_PALETTE = *COLOURS, "#882255", "#999999"
_MARKERS = "os^DvPX*"


def plot_comparison(comparison: FingerprintComparison) -> Figure:
    """Precision and recall against the cosine threshold, above size and speed."""
    figure, (precision, recall, size, speed) = make_panels(4)
    figure.set_figheight(7.5)
    names = [each.name for each in comparison.algorithms]
    colours = [_PALETTE[number % len(_PALETTE)] for number in range(len(names))]
    for each, colour, marker in zip(comparison.algorithms, colours, cycle(_MARKERS)):
        for panel, shares in (precision, each.precision), (recall, each.recall):
            values = [math.nan if share is None else share for share in shares]
            panel.plot(
                comparison.thresholds, values, color=colour, marker=marker, ms=4, label=each.name
            )
    for panel, title in (precision, "precision"), (recall, "recall"):
        panel.set(title=title, xlabel="cosine threshold", xlim=(0, 1.02), ylim=(0, 1.02))

    for panel, title, values in (
        (size, "codes in a fingerprint", [each.codes for each in comparison.algorithms]),
        (speed, "MB a second", [each.megabytes_per_second for each in comparison.algorithms]),
    ):
        panel.bar_label(panel.barh(names, values, 0.6, color=colours), fmt="{:,.1f}", padding=3)
        panel.set(title=title)
        panel.margins(x=0.15)
        panel.invert_yaxis()
        panel.grid(visible=False)
    return with_legend(figure, precision)
