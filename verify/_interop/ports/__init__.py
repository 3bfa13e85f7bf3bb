"""The reference for ports: the protocol, the tester and test vectors."""
