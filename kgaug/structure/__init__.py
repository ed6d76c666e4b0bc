"""What each cell of a table is, as trained scorers decide it, and the regions of records that follow."""

from kgaug.structure.decide import decide_rows, decide_structure, is_sites_infobox
from kgaug.structure.model import Shape, Structure
from kgaug.structure.regions import regions, titles
from kgaug.structure.sketch import Sketch

__all__ = ["Shape", "Sketch", "Structure", "decide_rows", "decide_structure", "is_sites_infobox", "regions", "titles"]
