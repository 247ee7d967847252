"""The ways in which a simulated reader shows documents to a method, answers it and measures it."""
