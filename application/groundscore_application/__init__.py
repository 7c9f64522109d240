"""The application: every use case, with its SQL. The API, the console and the workers all call these functions."""
