title: A barrier across blocks that are not all resident
gpu: toy
kernels:
  - name: spin
    grid: 5
    block: 64
    shared: 20 KiB
    program: |
      signal arrived
      wait arrived
