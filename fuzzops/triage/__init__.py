"""From failed cases to findings: confirms them, tells one bug from another, and gathers the evidence."""
