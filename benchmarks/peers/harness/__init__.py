"""Times the runner against its peers.

Each file in the folder above lists its jobs in `JOBS`: ridge.py is a short one, and job.py has the types.
This file stays empty of imports, so that the thread settings are made before NumPy loads.
"""
