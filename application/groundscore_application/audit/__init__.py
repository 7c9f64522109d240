"""The audit log and what rests on it: sealing, proofs, evidence bundles, sign-offs, legal holds and erasure."""
