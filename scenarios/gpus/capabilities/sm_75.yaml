name: sm_75
base: turing
typical: rtx2080ti
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 7.5
