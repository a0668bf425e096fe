input = declare_dependency(dependencies: [protocol, util])
