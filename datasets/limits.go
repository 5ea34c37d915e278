package datasets

// MaxTaskBytes limits a task or a frequency list, unpacked. They are held in memory.
const MaxTaskBytes = 1 << 30
