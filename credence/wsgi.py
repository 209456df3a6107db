"""The WSGI application."""

import os
import sys

from django.core.wsgi import get_wsgi_application

from credence import occupancy, starting

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "credence.settings")

with starting.loading():
    application = get_wsgi_application()
occupancy.enter()
# A cast lets other threads run a dozen times. By default a busy one then takes 5 ms each time.
sys.setswitchinterval(0.001)
