package naming

// Op returns the name of a constructor's constant.
func Op(stem Stem) string { return Form{prefix: "Graph", scope: packageScope}.Of("Op" + stem) }

// All returns the name of the method of Extractor that takes many roots of a sort. Its other methods start with Extract.
func All(stem Stem) string { return "All" + string(stem) }
