package child

// Family is every process of one run of a job, named by the path of a lock file. Run makes that file anew and removes
// it when the run is over, so the path must serve nothing else, and two runs must not use it at once.
//
// Each process inherits a descriptor that holds the lock, and a variable that marks it. So the family can be found
// even after the program that started it was killed.
type Family string

// unnamed stands in Result.LeftBehind for a program whose name cannot be found out.
const unnamed = "a process"
