"""Measuring a judge against labels: samples, labelling, gold sets, meta-evaluations and corrected scores."""
