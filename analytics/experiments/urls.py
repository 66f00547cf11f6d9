from django.urls import path

from analytics.experiments import api, building_pages, comparison_page, planner_page

# An experiment's pages can be reached through any of its arms.
survey_pages = [
    path("experiment/", comparison_page.experiment_page, name="experiment"),
    path("experiment/comparison.csv", comparison_page.download_comparison, name="comparison_csv"),
    path("experiment/direct/", building_pages.add_direct_arm, name="compare_with_direct"),
    path("experiment/arms/", building_pages.arms_page, name="arms"),
    path("experiment/end/", building_pages.end_page, name="end_experiment"),
    path("experiment/review/", building_pages.review_page, name="review"),
    path("experiment/planner/", planner_page.arm_planner_page, name="experiment_planner"),
]

api_routes = [
    path("planner/experiment/", api.ExperimentPlannerView.as_view()),
    path("experiments/", api.ExperimentList.as_view()),
    path("experiments/<slug:slug>/", api.ExperimentDetail.as_view()),
    path("experiments/<slug:slug>/results/", api.ExperimentResultsView.as_view()),
    path("surveys/<slug:slug>/review/", api.ReviewArm.as_view()),
]
