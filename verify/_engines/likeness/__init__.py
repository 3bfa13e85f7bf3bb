"""Which positions of some games have the same future, whatever anything is called."""
