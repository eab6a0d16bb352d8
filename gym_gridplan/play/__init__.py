"""Playing by hand: `gym-gridplan play`."""
