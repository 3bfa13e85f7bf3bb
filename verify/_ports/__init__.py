"""The reference for ports: the protocol, the tester, test vectors and what the adapters share."""
