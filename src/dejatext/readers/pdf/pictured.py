"""The pictures of text on a page."""

from dejatext.readers.pdf.artwork import Artwork
from dejatext.readers.pdf.glyphs import Rectangle, Run, enclose

_SHORTEST = 100  # points. A smaller picture has no room for prose.
_NEAR = 10
_MOST_PLACES = 12
_SCALE = 1.75


def pictures_of_text(visible: list[Run], artwork: Artwork) -> list[Rectangle]:
    """Where images show prose that no text on the page stands for."""
    places = [
        place
        for place in _joined([box.within(artwork.opened.box) for box in artwork.images])
        if max(place.x1 - place.x0, place.y1 - place.y0) >= _SHORTEST
    ]
    return [place for place in places if _has_unread_prose(place, visible, artwork)]


def _joined(images: list[Rectangle]) -> list[Rectangle]:
    """One picture may be drawn in strips or tiles."""
    places: list[Rectangle] = []
    for box in filter(lambda box: box.area, images):
        around = Rectangle(box.x0 - _NEAR, box.y0 - _NEAR, box.x1 + _NEAR, box.y1 + _NEAR)
        near = [place for place in places if len(places) > _MOST_PLACES or place.meets(around)]
        places = [place for place in places if place not in near] + [enclose([box, *near])]
    return places


def _has_unread_prose(place: Rectangle, visible: list[Run], artwork: Artwork) -> bool:
    from dejatext.readers.pictures import find_prose

    pixels, shown, scale = artwork.picture(artwork.runs, _SCALE, place).grey
    lines = [
        Rectangle(shown.x0 + x0, shown.y1 - y1, shown.x0 + x1, shown.y1 - y0)
        for x0, y0, x1, y1 in ([side / scale for side in line] for line in find_prose(pixels))
    ]
    if not lines:
        return False
    typed = [run.box for run in visible if not run.style.slanted]
    read = sum(sum(line.within(box).area for box in typed) > 0.4 * line.area for line in lines)
    return 2 * read < len(lines)
