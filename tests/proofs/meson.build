# Rechecks the theorems.
