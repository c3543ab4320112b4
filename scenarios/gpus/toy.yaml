# The base for textbook machines: no rounding, no reserved memory, no overheads, no bandwidth limits, and round
# latencies.
name: Toy GPU
figures:
  - source: assumed, as an illustration
    hardware:
      compute_capability: 0.0
      clock_mhz: 1000
      sms: 2
      sms_per_tpc: 1
      gpcs: 1
      rules: textbook
      warps_per_sm: 32
      blocks_per_sm: 8
      threads_per_block: 1024
      max_block: 1024x1024x64
      max_grid: 2147483647x65535x65535
      registers_per_sm: 64K
      registers_per_block: 64K
      registers_per_thread: 255
      register_allocation: warp
      register_unit: 1
      warp_granularity: 1
      shared_per_sm: 48 KiB
      shared_per_block: 48 KiB
      shared_opt_in: 48 KiB
      shared_unit: 1
      shared_reserved: 0
      carveouts: none
      shared_resize: any_time
      barriers_per_sm: 0
      schedulers: 1
      issue_interval: 1
      dual_issue: false
      warp_policy: gto
      active_warps: 4
      fp64_shared: false
      throughput.fp32: 256
      throughput.int: 256
      throughput.imad: 256
      throughput.fp64: 256
      throughput.sfu: 256
      throughput.tensor: 256
      latency.fp32: 4
      latency.int: 4
      latency.imad: 4
      latency.fp64: 8
      latency.sfu: 10
      latency.tensor: 20
      latency.shuffle: 10
      latency.shared: 10
      latency.l1: 20
      latency.l2: 50
      latency.dram: 100
      latency.dram_spread: 0
      latency.dram_load: 0
      latency.store: 0
      latency.branch: 0
      latency.barrier: 0
      latency.barrier_per_warp: 0
      bandwidth: 0
      memory.efficiency: 100%
      memory.turnaround: 0%
      memory.channels: 1
      memory.channel_bytes: 256
      memory.l2_bytes: 0
      memory.l2_bytes_per_cycle: 0
      memory.sm_bytes_per_cycle: 0
      memory.backlog: 1000
      memory.queue_depth: 16
      memory.queue_interval: 0
      memory.unit_interval: 0
      memory.atomic_interval: 0
      block_policy: most_room
      kernel_policy: leftover
      concurrent_kernels: 128
      priority_levels: 6
      max_cluster: 8
      cooperative_launch: true
      child_launches: join
      preemption: compute
      time_slice: 1000
      save_bytes_per_cycle: 0
      overhead.launch: 0
      overhead.kernel_gap: 0
      overhead.dispatch: 0
      overhead.block_swap: 0
      overhead.child_launch: 0
