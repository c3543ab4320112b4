name: sm_37
base: kepler
typical: k80
figures:
  - source: CUDA C++ Programming Guide
    hardware:
      compute_capability: 3.7
  - source: CUDA C++ Programming Guide and NVIDIA's cuda_occupancy.h
    hardware:
      registers_per_sm: 128K
      shared_per_sm: 112 KiB
      carveouts: [80 KiB, 96 KiB, 112 KiB]
