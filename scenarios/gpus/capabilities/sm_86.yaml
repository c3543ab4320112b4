name: sm_86
base: ampere-geforce
typical: rtx3080
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 8.6
