name: sm_120
base: blackwell-geforce
typical: rtx5090
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 12.0
