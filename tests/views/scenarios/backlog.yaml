title: Static placement leaves a backlog
gpu: toy
hardware: {sms: 12, blocks_per_sm: 2, block_policy: static}
kernels:
  - name: uneven
    grid: 72
    block: 64
    program: |
      if sm == 3
        sleep 300
      end
      sleep 100
