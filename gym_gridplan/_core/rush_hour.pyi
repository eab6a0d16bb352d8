from .pieces import PieceGame
from .steps import BoardHeuristic

CAR_ACROSS: int
TRUCK_ACROSS: int
CAR_DOWN: int
TRUCK_DOWN: int
RED_CAR: int
RED_TRUCK: int

class RushHour(PieceGame): ...
class Blockers(BoardHeuristic): ...
