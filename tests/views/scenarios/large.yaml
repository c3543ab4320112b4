title: Many SMs, each full, and a tail
gpu: toy
hardware: {sms: 132, schedulers: 4, warps_per_sm: 64, blocks_per_sm: 32}
kernels:
  - name: add
    grid: 2200
    block: 256
    registers: 32
    program: |
      repeat 2..3
        ldg  a
        fadd b, a, b
      end
