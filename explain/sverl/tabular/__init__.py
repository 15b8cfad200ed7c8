"""Any small MDP, given by its tables, as an `Environment` for the methods."""
