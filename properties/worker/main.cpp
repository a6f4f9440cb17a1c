// The worker for subjects that were built without sanitizers.
#include "tenure/properties/worker/serve.hpp"

int main() { tenure::serve(); }
