"""The routes and their views."""

import os
import re
from typing import Any

from django.http import HttpRequest, JsonResponse
from django.urls import include, path
from pymongo import MongoClient

client: Any = MongoClient(os.environ["MONGO_URL"], appname="inventory", socketTimeoutMS=5000)
database = client.tickets


def event(request: HttpRequest, number: int) -> JsonResponse:
    found = database.events.find_one({"_id": number})
    hidden = any(re.match(rule["pattern"], found["title"]) for rule in database.filters.find())
    return JsonResponse({"id": number, "price": found["price"], "hidden": hidden})


def hold(request: HttpRequest, number: int) -> JsonResponse:
    found = database.events.find_one_and_update({"_id": number}, {"$inc": {"held": 1}})
    return JsonResponse({"id": number, "price": found["price"]})


def venue(request: HttpRequest, number: int) -> JsonResponse:
    events = list(database.events.find({"venue": number}))
    return JsonResponse({"events": events}, status=200 if events else 404)


urlpatterns = [
    path("events/<int:number>", event, name="event"),
    path("events/<int:number>/hold", hold, name="hold"),
    path("venues/<int:number>", venue, name="venue"),
    path("", include("django_prometheus.urls")),
]
