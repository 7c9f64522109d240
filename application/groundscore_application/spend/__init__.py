"""Provider calls and their cost: records, budgets, estimates and the verdict cache."""
