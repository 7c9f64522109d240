"""OpenTelemetry traces, which wait here until they can be joined into answers for a monitor."""
