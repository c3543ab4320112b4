title: Too many registers
gpu: toy
kernels:
  - {name: greedy, grid: 4, block: 1024, registers: 96}
