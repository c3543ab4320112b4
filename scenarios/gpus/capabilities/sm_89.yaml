name: sm_89
base: ada
typical: rtx4090
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 8.9
