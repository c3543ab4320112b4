title: With a made-up report
gpu: toy
hardware: {schedulers: 4}
kernels:
  - name: copy
    grid: 24
    block: 256
    registers: 32
    program: |
      ldg v
      stg v
    measured:
      {cycles: 400, theoretical_occupancy_pct: 100, achieved_occupancy_pct: 81.5, limit_warps: 4, limit_registers: 8,
       selected: 1, long_scoreboard: 41.2, drain: 3.1, other_states: 0.7}
