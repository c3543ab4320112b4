name: sm_35
base: kepler
typical: k40
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 3.5
