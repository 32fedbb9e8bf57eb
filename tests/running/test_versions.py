import platform

import dateutil
import numpy
import sklearn

from gramian.running.versions import versions


def test_versions_are_those_of_the_loaded_libraries_under_pips_names():
    found = versions(["dateutil.parser", "json", "not_installed_here"])
    assert found["python"] == ".".join(platform.python_version_tuple()[:2])
    assert (found["numpy"], found["scikit-learn"]) == (numpy.__version__, sklearn.__version__)
    assert found.keys() - versions().keys() == {"python-dateutil"}
    assert found["python-dateutil"] == dateutil.__version__
