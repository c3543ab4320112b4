name: sm_11
base: sm_10
typical: 9800gtx
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 1.1
